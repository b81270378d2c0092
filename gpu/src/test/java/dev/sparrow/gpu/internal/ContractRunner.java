package dev.sparrow.gpu.internal;

import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

/** Runs the contract on the system's GPU, with no Maven. A contract that was skipped has not passed. The argument is the time that a test may take. */
final class ContractRunner {
    private ContractRunner() {}

    public static void main(String[] arguments) {
        var listener = new SummaryGeneratingListener();
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(DiscoverySelectors.selectClass(GpuContractTest.class))
                                .configurationParameter("junit.jupiter.execution.timeout.default", arguments[0])
                                .build(),
                        listener);
        TestExecutionSummary summary = listener.getSummary();
        summary.printFailuresTo(new PrintWriter(System.out, true, StandardCharsets.UTF_8), 12);
        System.out.println(summary.getTestsSucceededCount() + " of " + summary.getTestsFoundCount() + " tests passed.");
        boolean passed = summary.getTotalFailureCount() == 0 && summary.getContainersAbortedCount() == 0;
        System.exit(passed && summary.getTestsSucceededCount() == summary.getTestsFoundCount() ? 0 : 1);
    }
}
