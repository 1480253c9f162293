#!/usr/bin/env bash
# The C library that a game ships keeps to its size, and the C# package plays a cooked scene through it as `sample` does.
set -euo pipefail
source .ci/install.sh
conda dotnet dotnet-sdk=8

cargo rustc --locked --profile small --package shotlist-c --no-default-features --crate-type cdylib --target-dir "$CI_CACHE/small"
size=$(stat --format %s "$CI_CACHE/small/small/libshotlist_c.so")
echo "the library is $size bytes"
[ "$size" -lt 4800000 ]

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export DOTNET_ROOT="$CI_CACHE/dotnet/lib/dotnet" DOTNET_CLI_HOME=$work DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1
cp -R csharp "$work"
# It needs no package, so the only source is a folder that has none.
"$DOTNET_ROOT/dotnet" build "$work/csharp/Example~" --configuration Release --source "$work" --output "$work/out" \
  --disable-build-servers --verbosity quiet
cp "$CI_CACHE/small/small/libshotlist_c.so" "$work/out"

"$SHOTLIST" cook examples/parcel -o "$work/parcel.shotlist" --shared "$work/cast"
"$DOTNET_ROOT/dotnet" "$work/out/Example.dll" "$work/parcel.shotlist" "$work/take.toml" >"$work/printed"
python3 .ci/checks/csharp.py "$SHOTLIST" examples/parcel "$work/take.toml" "$work/printed"
