/** Membership on Akka Cluster, the coordinator, and the nodes and the client that it serves. */
@NullMarked
package dev.sparrow.actors.internal.cluster;

import org.jspecify.annotations.NullMarked;
