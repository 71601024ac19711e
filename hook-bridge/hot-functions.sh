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

run() {
  env -i HOME="$home" CLAUDE_PROJECT_DIR="$home/shop" CLAUDE_PID=$$ TENTERHOOK_MANAGED_DIR="$home/managed" \
    "$(command -v valgrind)" -q --tool=callgrind --demangle=no --compress-strings=no \
    --callgrind-out-file="$home/%p.out" "$bridge" >/dev/null
}
payload() { sed "s|/home/dev|$home|g" "crates/claude/fixtures/payloads/$1.json"; }

for name in SessionStart.startup UserPromptSubmit PreToolUse.Read PreToolUse.Edit PreToolUse.Write PreToolUse.Grep \
  PermissionRequest.Bash PostToolUse.Read PostToolUse.Edit PostToolUse.Bash-grep-no-match \
  PostToolUseFailure.Read-missing PostToolBatch.success Stop; do
  payload $name | run
done
for command in 'git diff --stat' 'npm run lint 2>/dev/null | tail -5' "cd src; rg -n 'a b' . || ls \$HOME/*.md"; do
  payload PreToolUse.Bash | sed "s#python3 -m unittest#$command#" | run
done

{
  echo "/* Made by hot-functions.sh. Side by side, these take a few page faults to load instead of dozens. */"
  echo "SECTIONS { .text.hot : {"
  # The hashes in the names change with every build.
  sed -n "s/^fn=\(_[ZR][^']*\).*/\1/p" "$home"/*.out |
    sed -E 's/17h[0-9a-f]{16}E.*/17h*/; s/Cs[0-9A-Za-z]+_/Cs*_/g; s/\.llvm\..*/*/; s/.*/*(.text*.&)/' | LC_ALL=C sort -u
  echo "} } INSERT BEFORE .text;"
} >hook-bridge/hot-functions.ld
