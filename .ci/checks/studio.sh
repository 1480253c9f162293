# Lints and type-checks the studio's page, then drives it in Chromium, and makes its drags again in Firefox.
set -euo pipefail
source .ci/install.sh

debian chromium firefox-esr
command -v npm >/dev/null || debian npm
SHOTLIST=$(realpath "$SHOTLIST")
cd crates/shotlist-studio
npm ci --no-audit --no-fund --loglevel=error
npm run --silent lint
npm run --silent types
npm test --silent

npm run --silent test:firefox
