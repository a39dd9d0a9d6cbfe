# refund CENTS PERCENT prints the refund in cents.
refund() {
  echo $(( $1 * $2 / 100 ))
}
