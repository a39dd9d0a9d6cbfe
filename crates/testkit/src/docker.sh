# Stands in for Docker's and Podman's client. It notes each call, refuses an option that it does not know, and does
# with bubblewrap what a container's options ask for. This machine's system folders are its one image, `tools`.
echo "$*" >> "$HOME/containers"
test "$1" = rm && exit
shift
line=(--unshare-pid --proc /proc --dev /dev --clearenv --setenv PATH /usr/bin:/bin)
for folder in /usr /bin /lib /lib64 /etc; do line+=(--ro-bind-try $folder $folder); done
mount='^--mount=type=bind,"source=(.*)","target=(.*)"(,readonly)?$'
for option; do
  shift
  value=${option#*=}
  case $option in
    --) break ;;
    --mount=*) [[ $option =~ $mount ]] && line+=("--${BASH_REMATCH[3]:+ro-}bind" "${BASH_REMATCH[@]:1:2}") ;;
    --tmpfs=*) line+=(--tmpfs "${value%:*}") ;;
    --env=*) test -v "$value" && line+=(--setenv "$value" "${!value}") ;;
    --workdir=*) line+=(--chdir "$value") ;;
    --entrypoint=*) program=$value ;;
    --rm | --init | --read-only | --interactive | --tty | --name=* | --pull=* | --network=host | --cap-drop=*) ;;
    --security-opt=* | --pids-limit=* | --user=* | --userns=* | --detach-keys=* | --cpus=* | --memory=* | --memory-swap=*) ;;
    *) echo "unknown flag: $option" >&2 && exit 125 ;;
  esac
done
test "$1" = tools || { echo "Error response from daemon: No such image: $1" >&2 && exit 125; }
exec bwrap "${line[@]}" -- "$program" "${@:2}"
