"""Language models behind three wire protocols, with their retries, usage and prices."""
