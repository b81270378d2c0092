package dev.sparrow.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.sparrow.cli.testing.Sparrow;
import java.io.IOException;
import java.nio.file.Files;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    /** A module may use those in its row, and what they use. */
    private static final Map<String, List<String>> USES = Map.ofEntries(
            uses("config"),
            uses("device", "config"),
            uses("embedding", "device"),
            uses("store", "embedding"),
            uses("planner", "config"),
            uses("gpu", "device"),
            uses("network", "device"),
            uses("model", "network", "embedding"),
            uses("serve", "model"),
            uses("data", "model"),
            uses("actors", "embedding", "planner"),
            uses("runtime", "actors", "data", "store", "gpu"),
            uses("cli", "runtime", "serve"));

    static final JavaClasses CLASSES = new ClassFileImporter()
            .importPaths(USES.keySet().stream()
                    .map(module -> Sparrow.ROOT.resolve(module + "/target/classes"))
                    .toList());

    @Test
    void everyModuleHasARow() throws IOException {
        assertThat(matches("<module>(.+)</module>", "pom.xml"))
                .filteredOn(module -> !List.of("it", "it/broker", "bench").contains(module))
                .containsExactlyInAnyOrderElementsOf(USES.keySet());
    }

    @Test
    void aModuleUsesOnlyThoseBelowIt() throws IOException {
        for (String module : USES.keySet()) {
            Set<String> allowed = reachableFrom(module);
            assertThat(matches(
                            "<artifactId>sparrow-(.+)</artifactId>(?!\\s*<version>.*\\s*<scope>test)",
                            module + "/pom.xml"))
                    .as(module)
                    .isSubsetOf(allowed);
            String[] forbidden = USES.keySet().stream()
                    .filter(other -> !allowed.contains(other))
                    .map(ArchitectureTest::packageOf)
                    .toArray(String[]::new);
            noClasses()
                    .that()
                    .resideInAPackage(packageOf(module))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(forbidden)
                    .check(CLASSES);
        }
    }

    @Test
    void thePackagesOfTheEngineFormNoCycle() {
        for (String module : List.of("embedding", "actors", "runtime")) {
            // A public package both calls its module's internals and gives them its types, so it is left out.
            SlicesRuleDefinition.slices()
                    .matching("dev.sparrow." + module + ".(**)")
                    .should()
                    .beFreeOfCycles()
                    .check(CLASSES.that(JavaClass.Predicates.resideInAPackage("..internal..")));
        }
    }

    @Test
    void onlyTheActorsKnowAkkaAndAeron() {
        noClasses()
                .that()
                .resideOutsideOfPackage(packageOf("actors"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("akka..", "scala..", "io.aeron..", "org.agrona..")
                .check(CLASSES);
    }

    @Test
    void theGpuIsReachedOnlyAsAService() {
        noClasses()
                .that()
                .resideOutsideOfPackage(packageOf("gpu"))
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(packageOf("gpu"), "jcuda..")
                .check(CLASSES);
    }

    @Test
    void onlyTheKernelsKnowLanes() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sparrow.device.internal.kernel")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("jdk.incubator.vector")
                .check(CLASSES);
    }

    @Test
    void noKernelUsesAnOperationWhoseBitsDependOnTheCompiler() {
        assertThat(CLASSES.stream()
                        .filter(type -> type.getPackageName().endsWith(".kernel"))
                        .flatMap(type -> type.getAccessesFromSelf().stream())
                        .map(access -> access.getTargetOwner().getSimpleName() + "." + access.getName()))
                .contains("FloatVector.fma")
                .doesNotContain(
                        "FloatVector.reduceLanes",
                        "VectorOperators.EXP",
                        "VectorOperators.LOG",
                        "Math.exp",
                        "Math.log",
                        "Math.pow");
    }

    private static Map.Entry<String, List<String>> uses(String module, String... others) {
        return Map.entry(module, List.of(others));
    }

    private static Set<String> reachableFrom(String module) {
        Set<String> found = new HashSet<>(Set.of(module));
        USES.get(module).forEach(used -> found.addAll(reachableFrom(used)));
        return found;
    }

    private static String packageOf(String module) {
        return "dev.sparrow." + module + "..";
    }

    private static List<String> matches(String pattern, String file) throws IOException {
        return Pattern.compile(pattern)
                .matcher(Files.readString(Sparrow.ROOT.resolve(file)))
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
