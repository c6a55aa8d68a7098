"""The compiled replay that counts what each seat did."""
