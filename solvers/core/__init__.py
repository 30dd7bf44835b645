"""What every search shares: the kernel decorator, bit instructions and budgets."""
