-- The tables. `{columns SCOPE}` stands for one integer column for each counter of that scope.
-- A table with a run_id column is merged and deleted with its run; merging joins any other by its primary key.
-- An older file gains the tables and columns that it lacks, so a new column needs no migration unless it is in a key.

CREATE TABLE IF NOT EXISTS runs (
    run_id INTEGER PRIMARY KEY AUTOINCREMENT,
    uuid TEXT UNIQUE DEFAULT (hex(randomblob(16))), -- the same in every database that the run is merged into
    point_key TEXT UNIQUE,          -- of a sweep's point
    label TEXT,
    status TEXT NOT NULL DEFAULT 'partial',
    finished INTEGER NOT NULL DEFAULT 0, -- 0 while it is being written, and ever after if that was killed
    created TEXT DEFAULT CURRENT_TIMESTAMP,
    version TEXT, options TEXT, trace TEXT, trace_identity TEXT,
    machine TEXT, model TEXT, energies TEXT, standing TEXT,
    sms INTEGER, schedulers_per_sm INTEGER, warps_per_sm INTEGER, warp_lanes INTEGER, channels INTEGER,
    sector_bytes INTEGER, clock_mhz REAL, sample_cycles INTEGER,
    interval_cycles INTEGER,        -- the widest; NULL for one interval per kernel
    kernels INTEGER, cycles INTEGER, reported_cycles INTEGER, seconds REAL, warp_insts INTEGER, thread_insts INTEGER,
    energy_j REAL, dynamic_energy_j REAL, profiled_energy_j REAL, min_w REAL, max_w REAL, wall_s REAL,
    tolerance_percent REAL, error_bound_percent REAL, -- NULL for an exact replay
    spread_percent REAL, area_mm2 REAL, energies_error TEXT
);

CREATE TABLE IF NOT EXISTS run_inputs (
    run_id INTEGER PRIMARY KEY, parameters_json TEXT, model_text TEXT, energies_text TEXT
);

-- Why a result may be off. Pricing a run again keeps those that are not of_prices.
CREATE TABLE IF NOT EXISTS caveats (
    run_id INTEGER, caveat_id INTEGER, caveat TEXT, of_prices INTEGER DEFAULT 0,
    PRIMARY KEY (run_id, caveat_id)
) WITHOUT ROWID;

-- The modules that the model chose. `plugin_hash` is that of a plug-in's file, and NULL for a built-in module.
CREATE TABLE IF NOT EXISTS run_modules (
    run_id INTEGER, module TEXT, description TEXT, plugin_hash TEXT,
    PRIMARY KEY (run_id, module)
) WITHOUT ROWID;

-- Their counters. Each lies in the column `place` of the wide tables, and has its own name in the views.
CREATE TABLE IF NOT EXISTS module_counters (
    run_id INTEGER, place TEXT, counter TEXT, module TEXT, unit TEXT, meaning TEXT, per_sm INTEGER,
    PRIMARY KEY (run_id, place)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS components (
    run_id INTEGER, component_id INTEGER, component TEXT, group_name TEXT, meaning TEXT,
    PRIMARY KEY (run_id, component_id)
) WITHOUT ROWID;

-- Group N is the column groupN_j of intervals. With more than eight, the last is 'other'.
CREATE TABLE IF NOT EXISTS component_groups (
    run_id INTEGER, group_id INTEGER, group_name TEXT, energy_j REAL,
    PRIMARY KEY (run_id, group_id)
) WITHOUT ROWID;

-- Energy is the sum of joules times counter. A run has one price list for each core clock that it used.
CREATE TABLE IF NOT EXISTS price_terms (
    run_id INTEGER, price_id INTEGER, component_id INTEGER, counter TEXT, dynamic INTEGER, joules REAL,
    PRIMARY KEY (run_id, price_id, component_id, counter, dynamic)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS codes (
    run_id INTEGER, code_id INTEGER, name TEXT, signature TEXT, mangled_name TEXT,
    PRIMARY KEY (run_id, code_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS kernels (
    run_id INTEGER, kernel_id INTEGER, code_id INTEGER, traced_id INTEGER, stream INTEGER, partial INTEGER,
    start_cycle INTEGER, cycles INTEGER, launch_cycles INTEGER, start_s REAL, seconds REAL,
    energy_j REAL, dynamic_energy_j REAL, min_w REAL, max_w REAL, clock_mhz REAL, voltage REAL, price_id INTEGER,
    grid_x INTEGER, grid_y INTEGER, grid_z INTEGER, block_x INTEGER, block_y INTEGER, block_z INTEGER,
    registers INTEGER, shared_bytes INTEGER, carveout_bytes INTEGER, blocks_per_sm INTEGER, warps_per_sm INTEGER,
    occupancy_limit TEXT, theoretical_occupancy REAL, achieved_occupancy REAL, measured_voltage REAL,
    position INTEGER,               -- among the trace's launches, from 1
    reused_from INTEGER, reused_blocks INTEGER, -- with --tolerance: the kernel that it copies, and blocks not replayed
    {columns chip},
    PRIMARY KEY (run_id, kernel_id)
) WITHOUT ROWID;

-- The named ranges, such as layers and operators, around a launch: the outermost first, joined by '/'.
CREATE TABLE IF NOT EXISTS kernel_ranges (
    run_id INTEGER, kernel_id INTEGER, path TEXT,
    PRIMARY KEY (run_id, kernel_id)
) WITHOUT ROWID;

-- The sample periods in which a kernel drew its least and its most power.
CREATE TABLE IF NOT EXISTS kernel_extremes (
    run_id INTEGER, kernel_id INTEGER, extreme TEXT, start_cycle INTEGER, cycles INTEGER, seconds REAL, energy_j REAL,
    price_id INTEGER,
    {columns chip},
    PRIMARY KEY (run_id, kernel_id, extreme)
) WITHOUT ROWID;

-- One row for each kernel that ran in the interval.
CREATE TABLE IF NOT EXISTS intervals (
    run_id INTEGER, start_cycle INTEGER, kernel_id INTEGER, cycles INTEGER, start_s REAL, seconds REAL, energy_j REAL,
    group1_j REAL, group2_j REAL, group3_j REAL, group4_j REAL, group5_j REAL, group6_j REAL, group7_j REAL,
    group8_j REAL, price_id INTEGER,
    min_w REAL, max_w REAL,         -- the whole chip's, over its sample periods; NULL if it has only one
    {columns chip},
    PRIMARY KEY (run_id, start_cycle, kernel_id)
) WITHOUT ROWID;

-- An SM or a channel that did nothing has no row.
CREATE TABLE IF NOT EXISTS kernel_sms (
    run_id INTEGER, kernel_id INTEGER, sm INTEGER, dynamic_energy_j REAL,
    {columns sm},
    PRIMARY KEY (run_id, kernel_id, sm)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS kernel_channels (
    run_id INTEGER, kernel_id INTEGER, channel INTEGER, dynamic_energy_j REAL,
    {columns channel},
    PRIMARY KEY (run_id, kernel_id, channel)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS interval_sms (
    run_id INTEGER, start_cycle INTEGER, sm INTEGER, dynamic_energy_j REAL,
    {columns sm},
    PRIMARY KEY (run_id, start_cycle, sm)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS interval_channels (
    run_id INTEGER, start_cycle INTEGER, channel INTEGER, dynamic_energy_j REAL,
    {columns channel},
    PRIMARY KEY (run_id, start_cycle, channel)
) WITHOUT ROWID;

-- Where the resident warps stood at the interval's end.
CREATE TABLE IF NOT EXISTS interval_pcs (
    run_id INTEGER, start_cycle INTEGER, sm INTEGER, pc INTEGER, warps INTEGER,
    PRIMARY KEY (run_id, start_cycle, sm, pc)
) WITHOUT ROWID;

-- Requests of a kind, 'load' or 'store', that took from from_cycles to just under until_cycles.
CREATE TABLE IF NOT EXISTS latencies (
    run_id INTEGER, kernel_id INTEGER, kind TEXT, from_cycles INTEGER, until_cycles INTEGER, requests INTEGER,
    PRIMARY KEY (run_id, kernel_id, kind, from_cycles)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS instructions (
    run_id INTEGER, code_id INTEGER, instruction_id INTEGER, pc INTEGER, source_line INTEGER, opcode TEXT,
    function TEXT, stall_cycles INTEGER, dynamic_energy_j REAL,
    {columns instruction},
    file TEXT, disassembly TEXT, inlined TEXT, -- where the trace has them from the compiler
    PRIMARY KEY (run_id, code_id, instruction_id)
) WITHOUT ROWID;

-- The text of each source file that an instruction names, if the trace holds it.
CREATE TABLE IF NOT EXISTS sources (run_id INTEGER, file TEXT, text TEXT, PRIMARY KEY (run_id, file));

-- Cycles that one instruction waited for another's 'result', or for a 'bank' that the other held.
CREATE TABLE IF NOT EXISTS waits (
    run_id INTEGER, code_id INTEGER, instruction_id INTEGER, waited_id INTEGER, kind TEXT, cycles INTEGER,
    PRIMARY KEY (run_id, code_id, instruction_id, waited_id, kind)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS issues (
    run_id INTEGER, issue_id INTEGER, cycle INTEGER, kernel_id INTEGER, sm INTEGER, scheduler INTEGER,
    warp_slot INTEGER, pc INTEGER, opcode TEXT, mask INTEGER, stall_cycles INTEGER, stall_cause TEXT,
    PRIMARY KEY (run_id, issue_id)
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS regions (
    run_id INTEGER, region INTEGER, sm INTEGER, start_cycle INTEGER, cycles INTEGER,
    {columns sm},
    PRIMARY KEY (run_id, region, sm, start_cycle)
) WITHOUT ROWID;

-- What the whole cluster did during each region that a PULP program measured.
CREATE TABLE IF NOT EXISTS region_totals (
    run_id INTEGER, region INTEGER, start_cycle INTEGER, cycles INTEGER,
    {columns chip},
    PRIMARY KEY (run_id, region)
) WITHOUT ROWID;

-- What `advise` tried, for one code or, where code_id is NULL, for the whole program.
CREATE TABLE IF NOT EXISTS advice_trials (
    run_id INTEGER, trial_id INTEGER, code_id INTEGER, kind TEXT, change TEXT, pc INTEGER, source_line INTEGER,
    opcode TEXT, description TEXT, options TEXT, time_saved_percent REAL, energy_saved_percent REAL,
    program_saved_percent REAL, seconds_saved REAL, joules_saved REAL, noise_percent REAL,
    helps INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, trial_id)
) WITHOUT ROWID;

-- The points that sweeps have asked for, in that order. A point's result is the run with its point_key.
CREATE TABLE IF NOT EXISTS sweep_plan (
    sweep TEXT, point_key TEXT, workload TEXT, trace TEXT, trace_identity TEXT, options TEXT, design TEXT, model TEXT,
    settings_json TEXT,
    inputs_json TEXT,               -- a hash of each file that it was made from, by name
    UNIQUE (sweep, point_key), UNIQUE (sweep, trace, options, design)
);

CREATE TABLE IF NOT EXISTS sweep_keys (sweep TEXT, key TEXT, UNIQUE (sweep, key));

CREATE TABLE IF NOT EXISTS sweep_failures (point_key TEXT PRIMARY KEY, error TEXT) WITHOUT ROWID;
