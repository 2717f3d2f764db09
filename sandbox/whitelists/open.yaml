# Everything in the sandbox, Python included.
allow: ["*"]
