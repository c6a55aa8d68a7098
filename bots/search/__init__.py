"""The searches, as kernels. They see only a `State`, which hides the order of bag and deck."""
