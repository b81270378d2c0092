# shellcheck shell=bash
# Finds Java 25 and runs Sparrow on it, from a checkout or the release archive. The scripts that source this file set $root first.
: "${root:?}"
main_class=dev.sparrow.cli.internal.Main
# Code that runs once a step is not worth the core that C2 would take for it.
jit_options=(-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=2000 -XX:Tier4CompileThreshold=150000
  -XX:Tier4BackEdgeThreshold=400000)
# C2 trusts a method's profile after this share of the first threshold. Without a trusted profile of the Vector API's own methods,
# it would keep a kernel's vectors on the heap for good.
jit_options+=(-XX:ProfileMaturityPercentage=1)
# Until C2 has compiled a kernel, each of its vectors is an object on the heap.
jit_options+=(-XX:CompileCommand=quiet '-XX:CompileCommand=CompileThresholdScaling,dev/sparrow/device/internal/kernel/*.*,0.03')
# Only C2 uses the CPU's AES instructions. Without them, a packet takes thirty times as long to encrypt.
jit_options+=('-XX:CompileCommand=CompileThresholdScaling,com/sun/crypto/provider/*.*,0.01')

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
  # Below this, each time that the loaded classes outgrew their room would take a full collection.
  options+=(-XX:MetaspaceSize=128m)
  options+=("${jit_options[@]}")
  # On Skylake, the JVM would leave AVX-512 unused.
  if grep -qs -m 1 '^flags.* avx512bw' /proc/cpuinfo; then
    options+=(-XX:UseAVX=3)
  fi
  # Worth a seventh of a small model's step. The tests run the same kernels with these checks on.
  options+=(-Djdk.incubator.vector.VECTOR_ACCESS_OOB_CHECK=0)
  if grep -qs '\[madvise\]' /sys/kernel/mm/transparent_hugepage/enabled; then
    options+=(-XX:+UseTransparentHugePages)
  fi
  read -r -a extra <<<"${SPARROW_JAVA_OPTS:-}"
  exec "$JAVA_HOME/bin/java" "@$root/jvm.options" "${options[@]}" ${extra[@]+"${extra[@]}"} "$@"
}

# use_jars FOLDER...: puts their jars on the class path, and names the archive of their classes, which lies in the first.
use_jars() {
  # The locale would decide the order of the jars.
  local folder key IFS=: LC_ALL=C
  class_jars=()
  for folder; do
    class_jars+=("$folder"/*.jar)
  done
  export CLASSPATH="${class_jars[*]}"
  key=$(describe_classes "${class_jars[@]#"$root"/}" | cksum)
  class_archive=$1/classes-${key%% *}.jsa
}

# What the JVM holds an archive against: its own build, and the jars' order, sizes and times. They may have moved together.
describe_classes() {
  cd "$root" || return
  stat -L -c '%n %s %Y' "$@" 2>/dev/null || stat -L -f '%N %z %m' "$@"
  printf '%s\n' "$(<"$JAVA_HOME/release")"
}

# In the C locale, the JVM would garble file and column names that are not ASCII.
use_utf8() {
  if [ "$(locale charmap 2>/dev/null)" = ANSI_X3.4-1968 ]; then
    export LC_ALL=C.UTF-8
  fi
}

# An empty archive records a failure, so that no start pays for it again within a day.
archive_is_due() {
  [ "${SPARROW_CLASS_ARCHIVE:-}" != off ] && [ ! -s "$class_archive" ] && [ -z "$(find "$class_archive" -mmin -1440 2>/dev/null)" ]
}

# Saves the classes of a short run in the form that the JVM maps, unless that is done, turned off, or cannot be done.
archive_classes() (
  if ! archive_is_due || ! work=$(mktemp -d "$class_archive.XXXXXX" 2>/dev/null); then
    exit 0
  fi
  trap 'rm -rf "$work"' EXIT
  trap 'exit 1' INT TERM
  echo "Archiving Sparrow's classes, so that later runs start sooner. This takes up to half a minute." >&2
  for stale in "${class_archive%/*}"/classes-*.jsa; do
    [ "$stale" = "$class_archive" ] || rm -f "$stale" 2>/dev/null || true
  done
  use_utf8
  if ! write_archive "$work" </dev/null >/dev/null 2>&1; then
    echo "That failed, so Sparrow starts without the archive. It tries again in a day, or once you delete $class_archive." >&2
    rm -f "$work/archive" && touch "$work/archive"
  fi
  mv -f "$work/archive" "$class_archive" 2>/dev/null || true
)

# The user's options stay out, as they may open a port or write a file.
write_archive() {
  local SPARROW_JAVA_OPTS=
  (run_java "$main_class" generate --rows 2000 --tables 2 --ids 100 --out "$1/log.csv") &&
    (run_java "-XX:DumpLoadedClassList=$1/loaded" "$main_class" train "$1/log.csv" --label label --out "$1/model") &&
    # Linking picocli's classes, which are of an old format, would keep them out of the archive.
    grep -v -e '^@.*picocli' -e '^@.*dev/sparrow/cli' "$1/loaded" >"$1/classes" &&
    (run_java -Xshare:dump "-XX:SharedClassListFile=$1/classes" "-XX:SharedArchiveFile=$1/archive")
}

only_asks() {
  local argument
  for argument; do
    case $argument in -h | --help | -V | --version) return 0 ;; esac
  done
  return 1
}

# run_sparrow ARGUMENT...
run_sparrow() {
  local properties=("-Dsparrow-cli.command=$0")
  if [ -t 2 ]; then
    properties+=(-Dsparrow-cli.terminal=true)
  fi
  # A node has a cluster to join in time, and the other commands are over before an archive would be made.
  if [[ ${1:-} == train || ${1:-} == demo ]] && ! only_asks "$@"; then
    archive_classes
  fi
  # The JVM passes over an archive that does not fit, but would say so on stdout.
  if [ "${SPARROW_CLASS_ARCHIVE:-}" != off ] && [ -s "$class_archive" ]; then
    properties+=("-XX:SharedArchiveFile=$class_archive" '-Xlog:cds*=off,aot*=off')
  fi
  use_utf8
  run_java "${properties[@]}" "$main_class" "$@"
}
