#!/usr/bin/env bash
# Programs built with the released header, the release's own examples among them, still run right on today's library.
set -euo pipefail
source .ci/install.sh
debian valgrind
c_library
here=$PWD/.ci/checks/c_release

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unpack_release "$work/release"
released=$work/release/crates/shotlist-c

python3 "$here/same_layout.py" "$released/include/shotlist.h" crates/shotlist-c/include/shotlist.h

for program in "$released"/examples/*.c "$here/tour.c"; do
  cc -std=c99 -Wall -Wextra -Wpedantic -Werror -I"$released/include" "$program" \
    -L"$C_LIBRARIES" -lshotlist_c -Wl,-rpath,"$C_LIBRARIES" -o "$work/$(basename "$program" .c)"
done

film=$released/examples/film.toml
python3 crates/shotlist-c/tests/same_bits.py <("$work/sample" "$film") <("$SHOTLIST" sample "$film" --json)

# The tour's film takes its model and sound from this example.
cd "$work/release/examples/dialogue"
cp "$here/tour.toml" .
{
  "$work/play" "$film"
  python3 "$released/examples/play.py" "$C_LIBRARIES/libshotlist_c.so" "$film"
  # The tour keeps its structs on the heap, so valgrind sees a library that writes past their released size.
  valgrind --quiet --error-exitcode=1 "$work/tour"
} >"$work/output"
diff "$here/expected.txt" "$work/output"
echo "$(wc -l <"$work/output") lines are what the released library printed"
