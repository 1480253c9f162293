#!/usr/bin/env bash
# The C library: its examples build, agree with the command line bit for bit, and are clean under valgrind.
set -euo pipefail
source .ci/install.sh
debian valgrind
c_library

examples=crates/shotlist-c/examples
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

strict=(-Wall -Wextra -Wpedantic -Werror -Icrates/shotlist-c/include)
cc -std=c99 "${strict[@]}" $examples/sample.c "$C_LIBRARIES/libshotlist_c.a" -lm -lpthread -ldl -o "$work/sample"
cc -std=c99 "${strict[@]}" $examples/play.c -L"$C_LIBRARIES" -lshotlist_c -Wl,-rpath,"$C_LIBRARIES" -o "$work/play"
c++ -std=c++11 "${strict[@]}" -fsyntax-only -x c++ $examples/play.c

for film in $examples/film.toml examples/*/film.toml; do
  echo -n "$film: "
  python3 crates/shotlist-c/tests/same_bits.py <("$work/sample" "$film") <("$SHOTLIST" sample "$film" --json)
done

checked() { valgrind --quiet --error-exitcode=1 --leak-check=full --errors-for-leak-kinds=definite,indirect,possible "$@"; }
checked "$work/sample" $examples/film.toml >/dev/null
checked "$work/play" $examples/film.toml >"$work/played"
diff - "$work/played" <<'END'
0.00 cut arrival
0.50 cue horn
1.25 cue horn
2.00 cut witness
3.50 finished Courier
camera back at -300 0 170
END

python3 $examples/play.py "$C_LIBRARIES/libshotlist_c.so" $examples/film.toml >"$work/played"
diff - "$work/played" <<'END'
lens 35 at [0.0, 2.0, 0.0]
0.00 cut arrival
0.50 cue horn
3.50 skipped Courier
END
