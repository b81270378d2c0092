package dev.sparrow.gpu.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Builds the stand-in driver and loads it under the real one's name. Tests that extend this start from its defaults. */
abstract class StandIn {
    static final Path MODULE = Path.of(System.getProperty("sparrow-test.root"), "gpu");

    private static final int CANNOT_BUILD = 77;

    private static SymbolLookup driver;

    @BeforeAll
    @SuppressWarnings("restricted")
    static void load() throws IOException, InterruptedException {
        Process make = new ProcessBuilder(
                        MODULE.resolve("src/test/stand-in/build").toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(make.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assumeTrue(make.waitFor() != CANNOT_BUILD, output);
        assertThat(make.waitFor()).as(output).isZero();
        driver = SymbolLookup.libraryLookup(MODULE.resolve("target/stand-in/libcuda.so.1"), Arena.global());
        SymbolLookup.libraryLookup(MODULE.resolve("target/stand-in/libcublas.so.12"), Arena.global());
    }

    @AfterEach
    void reset() {
        call("standInReset", FunctionDescriptor.ofVoid());
    }

    static void set(String setting, long value) {
        call(
                "standInSet",
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG),
                Arena.ofAuto().allocateFrom(setting),
                value);
    }

    /** How many things are "held" now, were ever "made", and so on. */
    static long tally(String name) {
        return (long) call(
                "standInTally",
                FunctionDescriptor.of(JAVA_LONG, ADDRESS),
                Arena.ofAuto().allocateFrom(name));
    }

    @SuppressWarnings("restricted")
    private static Object call(String name, FunctionDescriptor signature, Object... arguments) {
        try {
            return Linker.nativeLinker()
                    .downcallHandle(driver.findOrThrow(name), signature)
                    .invokeWithArguments(arguments);
        } catch (Throwable e) {
            throw new IllegalStateException(name, e);
        }
    }
}
