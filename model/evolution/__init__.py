"""The genetic algorithm, for any brain in any world with one animal."""
