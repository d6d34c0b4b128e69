"""The contract that every rule set keeps, and the rule sets themselves."""
