# shellcheck shell=bash
# Finds a JDK 25 and runs Maven on it. The scripts that source this file set $root first.
# shellcheck source=scripts/java.sh
source "${root:?}/scripts/java.sh"

find_jdk() {
  find_java javac
}

use_jdk() {
  use_java javac "JDK 25"
}

maven() {
  if ! command -v mvn >/dev/null; then
    echo "sparrow: Building needs Maven 3.8 or later. Install it, for example with 'apt install maven' or 'brew install maven'." >&2
    return 1
  fi
  (cd "$root" && mvn --batch-mode --no-transfer-progress "$@" </dev/null)
}
