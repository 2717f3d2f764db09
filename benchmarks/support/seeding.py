"""The seed of a benchmark's inputs. It is new each time unless given, so that nothing can be tuned to them."""

import random


def parse_with_seed(parser):
    parser.add_argument("--seed", type=int, default=random.randrange(10**6), help="random by default")
    options = parser.parse_args()
    print(f"Seed: {options.seed}\n", flush=True)
    return options
