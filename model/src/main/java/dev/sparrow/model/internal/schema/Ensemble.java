package dev.sparrow.model.internal.schema;

import com.fasterxml.jackson.databind.PropertyNamingStrategies.KebabCaseStrategy;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import dev.sparrow.config.internal.Wording;
import dev.sparrow.config.internal.json.Within;
import dev.sparrow.device.internal.hash.Hashes;
import dev.sparrow.model.internal.additive.AdditiveModel;
import dev.sparrow.model.internal.encoding.EncodedRows;
import java.util.ArrayList;
import java.util.List;

/**
 * What the default model has beside its network. Its logit is {@code share * network + (1 - share) * additive}. The encoder works out
 * the additive model, and hands it to the network as one more number.
 *
 * @param constant is added to that number. It makes up for the network's last bias, which the graph adds whole so that calibration can go there
 */
@JsonNaming(KebabCaseStrategy.class)
public record Ensemble(@Within(max = 1) float networkShare, float constant, AdditiveModel additive) {
    /** The number for the row that is being built. */
    public float numberFor(EncodedRows rows) {
        return (float) ((1 - networkShare) * additive.logit(rows, rows.size()) + constant);
    }

    public long digest() {
        return Hashes.at(
                Hashes.at(additive.digest(), Float.floatToIntBits(networkShare)), Float.floatToIntBits(constant));
    }

    public String describe() {
        long crosses =
                additive.crosses().stream().filter(cross -> cross.order() > 1).count();
        List<String> extras = new ArrayList<>();
        if (crosses > 0) {
            extras.add(Wording.count(crosses, "cross", "crosses"));
        }
        if (additive.treeCount() > 0) {
            extras.add(Wording.count(additive.treeCount(), "tree"));
        }
        return (networkShare == 0 ? "" : Wording.format("%.0f%% the network, and the rest ", 100 * networkShare))
                + "a regression"
                + (extras.isEmpty() ? "" : " with " + String.join(" and ", extras));
    }
}
