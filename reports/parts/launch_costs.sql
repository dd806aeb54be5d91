-- Sums over launches: their time before the first block starts, and the time and energy that a profiler adds to that.
total(seconds * launch_cycles / cycles) AS launch_s,
total(seconds * max(0, launch_cycles - own_launch_cycles) / cycles) AS profiler_s,
total(seconds * max(0, launch_cycles - own_launch_cycles) / cycles * min_w) AS profiler_j
