. ./refund.sh

expect() {
  got=$(refund "$1" "$2")
  [ "$got" = "$3" ] || { echo "$2% of $1 cents should be $3, not $got"; exit 1; }
}

expect 999 10 100
expect 1001 10 100
echo "2 tests passed"
