. ./refund.sh

expect() {
  got=$(refund "$1" "$2")
  [ "$got" = "$3" ] || { echo "$2% of $1 cents should be $3, not $got"; exit 1; }
  echo "ok: $2% of $1 cents is $3"
}

expect 1000 10 100
