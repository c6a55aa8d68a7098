"""The analyzer for one position or one game: values, rollouts, grades, reasons and luck."""
