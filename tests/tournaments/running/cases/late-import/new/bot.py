class B:
    def choose(self, p):
        import brain  # imported on first use, not at the top

        print(__file__, "uses", brain.__file__)
        return brain.pick(p)
