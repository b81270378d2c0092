package dev.sparrow.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StandardOutputTest {

    @ParameterizedTest
    @CsvSource({
        "Broken pipe, 1, ''",
        "No space left on device, 2, sparrow: Cannot write the output: No space left on device."
    })
    void aFailedWriteIsNamedUnlessTheReaderHasLeft(String reason, int status, String message) {

        OutputStream target = new FilterOutputStream(OutputStream.nullOutputStream()) {
            @Override
            public void write(byte[] bytes, int from, int length) throws IOException {
                throw new IOException(reason);
            }
        };
        var err = new StringWriter();
        assertThat(Main.run(new String[] {"doctor"}, Main.writerTo(new StandardOutput(target)), new PrintWriter(err)))
                .isEqualTo(status);
        assertThat(err.toString().strip()).isEqualTo(message);
    }
}
