# shellcheck shell=bash
# Finds Java 25 and runs Sparrow on it, from a checkout or the release archive. The scripts that source this file set $root first.
: "${root:?}"

# find_java PROGRAM: prints the home of the first Java 25 in the usual places that has the program, java or javac.
find_java() {
  local home on_path
  on_path=$(command -v "$1") && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${CONDA_PREFIX:-}/lib/jvm"; do
    if [ -x "$home/bin/$1" ] && grep -qs '^JAVA_VERSION="25[."-]' "$home/release"; then
      printf '%s\n' "$home"
      return 0
    fi
  done
  return 1
}

# use_java PROGRAM WHAT_TO_INSTALL
use_java() {
  if ! JAVA_HOME=$(find_java "$1"); then
    echo "sparrow: Sparrow needs $2, and none was found. Install one (for example from https://adoptium.net," >&2
    echo "or with 'sdk install java 25-tem'), and set JAVA_HOME if it is not in a usual place." >&2
    exit 1
  fi
  export JAVA_HOME
}

# Replaces the shell with a JVM that has the options that Sparrow needs, and those that add speed.
run_java() {
  local options extra
  # Tables are off the heap, so a small heap and the collector with the least overhead do.
  options=(-Xms256m -Xmx1g -XX:+UseSerialGC -XX:-UsePerfData "-Djava.io.tmpdir=${TMPDIR:-/tmp}")
  # Kernels pass these thresholds at once. Code that runs once a step is not worth the core that C2 would take for it.
  options+=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=2000 -XX:Tier4CompileThreshold=150000)
  options+=(-XX:Tier4BackEdgeThreshold=400000)
  # Worth a seventh of a small model's step. The tests run the same kernels with these checks on.
  options+=(-Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0)
  if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then
    options+=(-XX:+UseTransparentHugePages)
  fi
  read -r -a extra <<<"${SPARROW_JAVA_OPTS:-}"
  exec "$JAVA_HOME/bin/java" "@$root/jvm.options" "${options[@]}" ${extra[@]+"${extra[@]}"} "$@"
}

# run_sparrow CLASS_PATH ARGUMENT...
run_sparrow() {
  local properties=("-Dsparrow-cli.command=$0")
  if [ -t 2 ]; then
    properties+=(-Dsparrow-cli.terminal=true)
  fi
  # In the C locale, the JVM would garble file and column names that are not ASCII.
  if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
    export LC_ALL=C.UTF-8
  fi
  run_java "${properties[@]}" -cp "$1" dev.sparrow.cli.internal.Main "${@:2}"
}
