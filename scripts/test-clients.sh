#!/usr/bin/env bash
# Installs its own copies of the agent clients, and tests against them where only loopback can be reached. Linux only.
set -euo pipefail
cd "$(dirname "$0")/.."

clients=(@anthropic-ai/claude-code@2.1.358 @openai/codex@0.177.4 @google/gemini-cli@0.72.0 @github/copilot@1.0.102)
folder="${XDG_CACHE_HOME:-$HOME/.cache}/project-brain-clients"
mkdir -p "$folder"
npm install --prefix "$folder" --save-exact --no-audit --no-fund "${clients[@]}"

export AGENT_CLIENTS="$folder/node_modules/.bin"
exec unshare --net --map-root-user sh -c 'ip link set lo up && exec npx vitest run --config vitest.clients.config.ts "$@"' sh "$@"
