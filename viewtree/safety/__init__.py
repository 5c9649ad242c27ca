"""What will this tap do, and may it be made? Effects, the policy table and the guard."""
