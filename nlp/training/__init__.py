"""Everything that needs torch: the network, its training and its export."""
