-- Whether a group is among the run's 200 or its kernel's 20 with the most stall cycles, or with the most energy.
min(row_number() OVER (ORDER BY sum(stall_cycles) DESC), row_number() OVER (ORDER BY sum(dynamic_energy_j) DESC),
    10 * row_number() OVER (PARTITION BY code_id ORDER BY sum(stall_cycles) DESC),
    10 * row_number() OVER (PARTITION BY code_id ORDER BY sum(dynamic_energy_j) DESC)) <= 200 AS is_hot
