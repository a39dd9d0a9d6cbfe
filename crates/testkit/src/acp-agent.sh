# An agent that speaks ACP, for what the real ones cannot be made to do. Like the agent `script` it runs its
# prompt's first line, which must have no double quote or backslash, and has the whole request in $REQUEST.
# With $ACP_LINE set, it runs that instead.
send() { printf '{"jsonrpc":"2.0",%s}\n' "$1"; }
update() { send '"method":"session/update","params":{"sessionId":"'"$session"'","update":{"sessionUpdate":'"$1"'}}'; }
chunk() { update '"'"$1"'_chunk","content":{"type":"text","text":"'"$2"'"}'; }
permit() {
  calls=$((calls + 1))
  options='{"optionId":"y","kind":"allow_once","name":"Allow"},{"optionId":"n","kind":"reject_once","name":"Reject"}'
  send '"id":0,"method":"session/request_permission","params":{"toolCall":{"toolCallId":"'$calls'",'"$1"'},"options":['"$options"']}'
  read -r ANSWER
  case $ANSWER in *'"optionId":"y"'*) ;; *) return 1 ;; esac
}
ended() { update '"tool_call_update","toolCallId":"'$calls'","status":"completed","rawOutput":"'"$1"'"'; }

say() { chunk agent_message "$(printf '%s\\n' "$@")"; }
think() { chunk agent_thought "$1"; }
call_it() { update '"session_info_update","title":"'"$1"'"'; }
# Each of these asks first.
run() { permit '"kind":"execute","title":"A command","rawInput":{"command":"'"$1"'"}' && ended "$(sh -c "$1" | tr '\n' ' ')"; }
edit() { permit '"kind":"edit","title":"An edit","content":[{"type":"diff","path":"'"$1"'","newText":"'"$2"'\n"}]' && echo "$2" >"$1" && ended; }
choose() { permit '"title":"Ask","rawInput":{"questions":[{"question":"'"$1"'","options":[{"label":"'"$2"'"},{"label":"'"$3"'"}]}]}' && ended; }

while read -r REQUEST; do
  id=$(printf '%s' "$REQUEST" | sed -n 's/^{"id":\([0-9]*\).*/\1/p')
  result='"result":{}'
  case $REQUEST in
    *'"method":"initialize"'*) result='"result":{"protocolVersion":1,"agentCapabilities":{"loadSession":true}}' ;;
    *'"method":"session/new"'*)
      session=$$ && mkdir -p ~/conversations && touch ~/conversations/$session
      result='"result":{"sessionId":"'$session'"}' ;;
    *'"method":"session/load"'*)
      session=$(printf '%s' "$REQUEST" | sed 's/.*"sessionId":"\([0-9]*\).*/\1/')
      if [ -s ~/conversations/"$session" ]; then chunk user_message Earlier; fi ;;
    *'"method":"session/prompt"'*)
      printf '%s\n' "$REQUEST" >>~/conversations/"$session"
      result='"result":{"stopReason":"end_turn"}'
      line=$(printf '%s' "$REQUEST" | sed 's/.*"text":"\([^"\\]*\).*/\1/')
      line=${ACP_LINE:-$line}
      if sh -nc "$line"; then eval "$line"; fi ;;
  esac
  # A test may replace any result here.
  if [ -f ~/acp-results ]; then . ~/acp-results; fi
  if [ -n "$id" ]; then send '"id":'"$id,$result"; fi
done
