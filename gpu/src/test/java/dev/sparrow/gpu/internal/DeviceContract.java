package dev.sparrow.gpu.internal;

/** All that any device has to do. */
interface DeviceContract
        extends StreamContract,
                ResolveContract,
                CacheContract,
                SparseContract,
                DenseContract,
                LayerContract,
                PackingContract {}
