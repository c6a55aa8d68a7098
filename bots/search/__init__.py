"""The searches, as kernels. They are handed a state, which holds no order of bag or deck."""
