# shellcheck shell=bash
# Finds a JDK 25 and runs Maven and Sparrow on it. The scripts that source this file set $root first.
: "${root:?}"

is_jdk_25() {
  [ -x "$1/bin/javac" ] && grep -qs '^JAVA_VERSION="25[."-]' "$1/release"
}

# Prints the home of the first JDK 25 in the usual places.
find_jdk() {
  local home on_path
  on_path=$(command -v javac) && on_path=$(dirname "$(dirname "$(readlink -f "$on_path")")")
  for home in "${JAVA_HOME:-}" "$on_path" /usr/lib/jvm/* /usr/java/* /opt/java/* /opt/*jdk* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home \
    "${HOME:-}"/.sdkman/candidates/java/* "${HOME:-}"/.jdks/* "${CONDA_PREFIX:-}/lib/jvm"; do
    if is_jdk_25 "$home"; then
      printf '%s\n' "$home"
      return 0
    fi
  done
  return 1
}

use_jdk() {
  if ! JAVA_HOME=$(find_jdk); then
    echo "sparrow: Sparrow needs JDK 25, and none was found. Install one (for example from https://adoptium.net," >&2
    echo "or with 'sdk install java 25-tem'), and set JAVA_HOME if it is not in a usual place." >&2
    exit 1
  fi
  export JAVA_HOME
}

maven() {
  if ! command -v mvn >/dev/null; then
    echo "sparrow: Building needs Maven 3.8 or later. Install it, for example with 'apt install maven' or 'brew install maven'." >&2
    return 1
  fi
  (cd "$root" && mvn --batch-mode --no-transfer-progress "$@" </dev/null)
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
