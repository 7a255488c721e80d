#!/bin/bash
# Usage: debug.sh ELF COMMAND... Runs GDB's commands on the simulator, then shows how that ended.
# With $KERNEL set, what runs is a check of that source.
set -u
elf=$1
shift
job=(sim "$elf")
[[ -z ${KERNEL-} ]] || job=(check "$KERNEL")
commands=()
for command in "$@"; do
  commands+=(-ex "$command")
done

exec 3< <(timeout 120 sluice "${job[@]}" --sim iss --timeout 0 --gdb 0 2>&1; echo "status $?")
read -r -u 3 note
timeout 120 gdb-multiarch -nx -batch "$elf" -ex "${note#*GDB: }" "${commands[@]}" 2>&1
cat <&3
