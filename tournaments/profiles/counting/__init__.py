"""The compiled replay that counts what each seat did. Its cache is keyed on this folder alone."""
