package dev.sparrow.device.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.CodeAttribute;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LongMethodsTest {
    /** C2's {@code FreqInlineSize}. */
    private static final int LONGEST_INLINED = 325;

    @ParameterizedTest
    @CsvSource({
        "Transposer, transpose",
        "DenseTile, multiply",
        "WideTile, multiply",
        "RowTile, multiply",
        "LaneLayer, multiply",
        "SparseRows, pack",
        "SparseRows, multiplyRow",
        "Epilogues, store",
        "BagSums, eightVectors",
        "Adagrad, advance",
        "FloatSteps, move",
        "InteractionKernel, multiply",
        "InteractionKernel, sumFourValues"
    })
    void aKernelThatSharesItsCallerWithOthersIsTooLongToBeInlined(String kernel, String method) throws IOException {
        try (InputStream bytes = getClass().getResourceAsStream(kernel + ".class")) {
            assertThat(ClassFile.of().parse(bytes.readAllBytes()).methods().stream()
                            .filter(candidate -> candidate.methodName().equalsString(method))
                            .map(found -> ((CodeAttribute) found.code().orElseThrow()).codeLength()))
                    .singleElement()
                    .satisfies(length -> assertThat(length).isGreaterThan(LONGEST_INLINED));
        }
    }
}
