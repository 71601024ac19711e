#!/bin/sh
# Rewrites hot-functions.ld from what the bridge runs on everyday payloads. It needs Linux and valgrind.
# The list may go stale: that costs the bridge a little speed, and nothing else.
set -eu
cd "$(dirname "$0")/.."
CARGO_PROFILE_RELEASE_STRIP=false cargo xtask dist tenterhook-bridge
bridge=$(realpath "${CARGO_TARGET_DIR:-target}/dist/tenterhook-bridge")
home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
git init -q "$home/shop"

# The functions that one call runs, as patterns: the hashes and back-references in their names change with every build.
run() {
  env -i HOME="$home" CLAUDE_PROJECT_DIR="$home/shop" CLAUDE_PID=$$ TENTERHOOK_MANAGED_DIR="$home/managed" \
    "$(command -v valgrind)" -q --tool=callgrind --demangle=no --compress-strings=no \
    --callgrind-out-file="$home/calls" "$bridge" >/dev/null
  sed -n "s/^fn=\(_R[A-Za-z0-9_]*\).*/\1/p" "$home/calls" |
    sed -E 's/Cs[0-9A-Za-z]+_/Cs*_/g; s/B[0-9A-Za-z]{1,2}_/B*_/g; s/.*/*(.text*.&*)/' | LC_ALL=C sort -u
}
payload() { sed "s|/home/dev|$home|g" "crates/claude/fixtures/payloads/$1.json"; }

# The commonest calls come first, so that they touch only the start of the section.
calls() {
  for name in PreToolUse.Read PreToolUse.Edit PreToolUse.Write PreToolUse.Grep PostToolUse.Read PostToolUse.Edit \
    PostToolBatch.success PostToolUse.Bash-grep-no-match PostToolUseFailure.Read-missing; do
    payload $name | run
  done
  for command in 'git diff --stat' 'npm run lint 2>/dev/null | tail -5' "cd src; rg -n 'a b' . || ls \$HOME/*.md"; do
    payload PreToolUse.Bash | sed "s#python3 -m unittest#$command#" | run
  done
  for name in UserPromptSubmit Stop PermissionRequest.Bash SessionStart.startup; do
    payload $name | run
  done
  # Rules of one's own, once they are remembered.
  mkdir -p "$home/.config/tenterhook"
  for n in $(seq 20); do
    for condition in "paths = ['gen$n/**']" "commands = ['deploy$n']" "new_text = 'old$n'"; do
      printf '[[guard.rules]]\nname = "%s"\n%s\n' "$condition" "$condition"
    done
  done >"$home/.config/tenterhook/config.toml"
  payload PreToolUse.Edit | run >/dev/null
  for name in PreToolUse.Edit PreToolUse.Bash PostToolUseFailure.Bash-failing-tests; do
    payload $name | run
  done
}

# The first call of all makes the folders.
payload SessionStart.startup | run >/dev/null
{
  echo "/* Made by hot-functions.sh. Side by side, these take a few page faults to load instead of dozens. */"
  echo "SECTIONS { .text.hot : {"
  echo "*/crt*.o(.text*) */self-contained/libc.a:*(.text*) *(.text.main)"
  calls | awk '!seen[$0]++'
  echo "} } INSERT BEFORE .text;"
} >hook-bridge/hot-functions.ld
