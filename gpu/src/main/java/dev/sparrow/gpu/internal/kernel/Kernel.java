package dev.sparrow.gpu.internal.kernel;

/** The entry points of the PTX. */
enum Kernel {
    COMBINE("combine"),
    PLACE_LINES("placeLines"),
    MAP_IDS("mapIds"),
    FIND_FIRSTS("findFirsts"),
    COUNT_FIRSTS("countFirsts"),
    RANK_FIRSTS("rankFirsts"),
    LIST_ROWS("listRows"),
    COUNT_DIGITS("countDigits"),
    SCATTER_DIGITS("scatterDigits"),
    LIST_USES("listUses"),
    COPY_ENTRIES("copyEntries"),
    MARK_ROWS("markRows"),
    TAKE_CHANGES("takeChanges"),
    SET_VARIABLES("setVariables"),
    LOOKUP("lookup"),
    SUM_PIECES("sumPieces"),
    SUM_REPLICAS("sumReplicas"),
    UPDATE("update"),
    INIT_ROWS("initRows"),
    ADMIT_ROWS("admitRows"),
    MOVE_ROWS("moveRows"),
    MOVE_COLUMNS("moveColumns"),
    SUM_TERMS("sumTerms"),
    ADD_BIAS("addBias"),
    ACTIVATE("activate"),
    ACTIVATE_BACKWARD("activateBackward"),
    SCALE_CELLS("scaleCells"),
    DROPOUT("dropout"),
    NORMALIZE("normalize"),
    NORMALIZE_BACKWARD("normalizeBackward"),
    SOFTMAX("softmax"),
    SOFTMAX_BACKWARD("softmaxBackward"),
    SAMPLED_SOFTMAX("sampledSoftmax"),
    DOTS("dots"),
    WEIGHTED_SUM("weightedSum"),
    OUTER_PRODUCT("outerProduct"),
    CLIP_NORM("clipNorm"),
    MULTIPLY_CELLS("multiplyCells"),
    SUM_COLUMNS("sumColumns"),
    LOSS("loss"),
    UPDATE_DENSE("updateDense"),
    INTERACT("interact"),
    INTERACT_BACKWARD("interactBackward"),
    QUANTIZE("quantize"),
    DEQUANTIZE("dequantize");

    final String symbol;

    Kernel(String symbol) {
        this.symbol = symbol;
    }
}
