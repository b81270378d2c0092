package dev.sparrow.gpu.internal;

/** All that any device has to do. */
interface DeviceContract
        extends StreamContract, ResolveContract, SparseContract, DenseContract, LayerContract, PackingContract {}
