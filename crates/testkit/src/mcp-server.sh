# An MCP server with one tool, `say`. It answers with its argument, its process and its variable WORD.
# The word `hold` first waits at a gate, and `crash` ends it.
exec bash -c '
while IFS= read -r line; do
  [[ $line =~ \"id\":\ ?(\"[^\"]*\"|[0-9]+) ]] || continue
  id=${BASH_REMATCH[1]}
  reply() { printf "{\"jsonrpc\":\"2.0\",\"id\":%s,%s}\n" "$id" "$1"; }
  [[ $line =~ \"(word|protocolVersion)\":\ ?\"([^\"]*)\" ]]
  word=${BASH_REMATCH[2]}
  case $line in
    *\"initialize\"*)
      echo $$ >>~/servers
      reply "\"result\":{\"protocolVersion\":\"$word\",\"capabilities\":{\"tools\":{}},\"serverInfo\":{\"name\":\"own\",\"version\":\"1\"}}" ;;
    *tools/list*)
      reply "\"result\":{\"tools\":[{\"name\":\"say\",\"description\":\"Says a word\",\"inputSchema\":{\"type\":\"object\",\"properties\":{\"word\":{\"type\":\"string\"}}}}]}" ;;
    *crash*) exit 1 ;;
    *tools/call*)
      { [[ $word != hold ]] || gate hold; reply "\"result\":{\"content\":[{\"type\":\"text\",\"text\":\"$word by $$ with $WORD\"}]}"; } & ;;
    *) reply "\"error\":{\"code\":-32601,\"message\":\"Unknown\"}" ;;
  esac
done'
