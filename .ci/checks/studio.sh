# Lints and type-checks the studio's page, then drives it in Chromium.
set -euo pipefail
source .ci/install.sh

debian chromium
command -v npm >/dev/null || debian npm
SHOTLIST=$(realpath "$SHOTLIST")
cd crates/shotlist-studio
npm ci --no-audit --no-fund --loglevel=error
npm run --silent lint
npm run --silent types
npm test --silent
