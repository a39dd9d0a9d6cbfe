# Nothing has called this since coupons moved to the till.
coupon() {
  echo $(( $1 - 500 ))
}
