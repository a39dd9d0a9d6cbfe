# One turn of any agent, whatever it was told. All that it makes is noted in $LEDGER, which is on another disk.
read -r kind length <"$LEDGER/plans/$AGENTBOARD_TASK"
is_first() { mkdir "$LEDGER/done/$AGENTBOARD_TASK-$1" 2>/dev/null; }
make() {
  name=$AGENTBOARD_TASK-$$-$(cut -c1-8 /proc/sys/kernel/random/uuid)
  mkdir -p made && echo "$name" >"made/$name" && echo "$AGENTBOARD_TASK $name" >>"$LEDGER/files"
}

turn() {
  make || return
  sleep "$((length / 10)).$((length % 10))"
  if grep -q '^<<<<<<<' shared; then sed -i '/^[<=>]\{7\}/d' shared || return; fi
  case $kind in
    conflict) grep -qx "$AGENTBOARD_TASK" shared || echo "$AGENTBOARD_TASK" >>shared || return ;;
    failing) if is_first failure; then touch broken; else rm -f broken; fi ;;
    hopeless) touch broken ;;
    # It passes alone, and fails beside another.
    clashing) if is_first flag && sh check && ! ls flag-* >/dev/null 2>&1; then touch "flag-$AGENTBOARD_TASK"; fi ;;
    asking) run true || return ;;
    serving) setsid soak listen </dev/null >/dev/null 2>&1 & ;;
    committing)
      git add made && git commit -qm "Own work of $AGENTBOARD_TASK" >/dev/null &&
        echo "$AGENTBOARD_TASK $(git rev-parse HEAD)" >>"$LEDGER/commits" ;;
  esac
  if [ "$(ls | grep -c '^flag-')" -gt 1 ]; then rm -f "flag-$AGENTBOARD_TASK"; fi
  make
}

if [ -z "${REQUEST-}" ]; then
  turn
elif [ "$kind" = limited ] && is_first limit; then
  make
  result='"error":{"code":429,"message":"Slow down"}'
elif turn; then
  say "DONE: Made it."
else
  say "BLOCKED: I could not write."
fi
