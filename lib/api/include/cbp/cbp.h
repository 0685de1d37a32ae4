/* The simulator for C, and for any language that can call it. Each function does what the one of the same name in the
 * C++ headers does, and the contracts there hold here.
 *
 * A function that gives a cbp_status gives its results through its last arguments, and only with CBP_OK. No exception
 * comes out of any. Text is UTF-8 and ends with a NUL. Text and lists that the library gives are its own, and last
 * until it next gives any on the same thread. A pointer may be null only where that is said, or with a count of 0.
 */
#ifndef CBP_CBP_H
#define CBP_CBP_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

typedef struct cbp_options cbp_options;
typedef struct cbp_scenario cbp_scenario;
typedef struct cbp_simulation cbp_simulation;
typedef uint64_t cbp_entity; /* 0 is none, or the world */

typedef enum { CBP_OK, CBP_INVALID, CBP_NOT_FOUND, CBP_CONFLICT, CBP_LIMIT, CBP_FAILED } cbp_status;
typedef enum { CBP_NUMBER, CBP_BOOL, CBP_TEXT, CBP_VEC, CBP_ENTITY } cbp_type;
typedef enum { CBP_RUNNING, CBP_ENDED, CBP_FAULTED } cbp_progress;
typedef enum { CBP_STOP_TICKS, CBP_STOP_CONDITION, CBP_STOP_BUDGET, CBP_STOP_OVER } cbp_stop;

/* Only the member of its type counts. */
typedef struct {
    int32_t type;  /* a cbp_type */
    double number; /* of a bool, 0 or 1 */
    const char* text;
    double vec[3];
    cbp_entity entity;
} cbp_value;

typedef struct {
    const char* name;
    cbp_value value;
} cbp_named;

typedef struct {
    uint64_t id, tick;
    const char *subject, *kind, *detail;
} cbp_event;

typedef struct {
    const char *id, *text;
    int32_t enabled, selected;
} cbp_reply;

typedef struct {
    cbp_entity entity;
    const char *mesh, *material;
    double matrix[16];
    int32_t on_screen;
} cbp_drawing;

typedef struct {
    const double* values; /* in place, until the next step or restore */
    size_t count;
    uint32_t table, field;
} cbp_column;

const char* cbp_version(void);
/* Why the last call on this thread that failed did so, with the places in the files. */
const char* cbp_error(void);

/* ---- The host's code */

typedef struct {
    cbp_simulation* simulation; /* null in a function */
    cbp_entity entity;
    const cbp_value* arguments;
    size_t argument_count;
    cbp_value* fields; /* of a native component, to read and change */
    size_t field_count;
    cbp_value result; /* for a function to set */
} cbp_call;

/* Gives null, or a message with which the run stops. Text that it hands back is copied just after it returns. */
typedef const char* (*cbp_callback)(void* user, cbp_call* call);

/* ---- Loading. Each _free takes null. */

cbp_status cbp_options_new(cbp_options** options);
void cbp_options_free(cbp_options* options);
cbp_status cbp_options_text(cbp_options* options, const char* yaml);
cbp_status cbp_options_test(cbp_options* options, const char* name);
cbp_status cbp_options_root(cbp_options* options, const char* folder);
cbp_status cbp_options_param(cbp_options* options, const char* name, const char* value);
cbp_status cbp_options_ticks(cbp_options* options, uint64_t ticks);
cbp_status cbp_options_events(cbp_options* options, int wanted);
cbp_status cbp_options_reaction(cbp_options* options, const char* name, cbp_callback code, void* user);
cbp_status cbp_options_function(cbp_options* options, const char* name, const int32_t* types, size_t count,
                                cbp_callback code, void* user);
/* `update` may be null. */
cbp_status cbp_options_component(cbp_options* options, const char* name, const cbp_named* fields, size_t count,
                                 cbp_callback update, void* user);
/* Of the component that was given last. */
cbp_status cbp_options_command(cbp_options* options, const char* name, const int32_t* types, size_t count,
                               cbp_callback code, void* user);

/* `options` may be null, and may be freed afterwards. A scenario may be freed before its simulations. */
cbp_status cbp_scenario_load(const char* path, const cbp_options* options, cbp_scenario** scenario);
void cbp_scenario_free(cbp_scenario* scenario);
cbp_status cbp_scenario_rate(const cbp_scenario* scenario, double* ticks_a_second);

/* ---- Time */

/* All zero is the default. */
typedef struct {
    const uint64_t* seed;
    int32_t without_script, record;
    uint32_t threads, longest_tick_ms;
    size_t retained_events, most_entities;
} cbp_start;

/* `start` may be null. */
cbp_status cbp_simulation_new(const cbp_scenario* scenario, const cbp_start* start, cbp_simulation** simulation);
void cbp_simulation_free(cbp_simulation* simulation);

/* `until` and `stop` may be null. */
cbp_status cbp_step(cbp_simulation* simulation, uint64_t ticks, const char* until, cbp_stop* stop);
cbp_status cbp_tick(const cbp_simulation* simulation, uint64_t* tick);
cbp_status cbp_progress_of(const cbp_simulation* simulation, cbp_progress* progress);
/* The fault, the failed expectations, and the inputs that the last step refused, as the command line prints them. */
cbp_status cbp_problems(const cbp_simulation* simulation, const char* const** texts, size_t* count);
/* Those that have a value. */
cbp_status cbp_metrics(const cbp_simulation* simulation, const cbp_named** metrics, size_t* count);
cbp_status cbp_events(const cbp_simulation* simulation, uint64_t after, const cbp_event** events, size_t* count);

/* ---- Input */

/* A press is a hold of 1 tick. */
cbp_status cbp_hold(cbp_simulation* simulation, const char* key, uint64_t ticks);
cbp_status cbp_release(cbp_simulation* simulation, const char* key);
cbp_status cbp_talk(cbp_simulation* simulation, cbp_entity speaker);
cbp_status cbp_choose(cbp_simulation* simulation, const char* reply);
cbp_status cbp_send(cbp_simulation* simulation, cbp_entity target, const char* command, const cbp_value* arguments,
                    size_t count);
cbp_status cbp_perform(cbp_simulation* simulation, const char* statement, cbp_entity as);
cbp_status cbp_add(cbp_simulation* simulation, cbp_entity entity, const char* component, const cbp_named* fields,
                   size_t count);
cbp_status cbp_remove(cbp_simulation* simulation, cbp_entity entity, const char* component);

/* ---- Entities and fields. A null `kind` means all. With entity 0, fields are the world's variables. */

cbp_status cbp_entities(const cbp_simulation* simulation, const char* kind, const cbp_entity** entities, size_t* count);
cbp_status cbp_find(const cbp_simulation* simulation, const char* name, cbp_entity* entity);
cbp_status cbp_name(const cbp_simulation* simulation, cbp_entity entity, const char** name);
cbp_status cbp_components(const cbp_simulation* simulation, cbp_entity entity, const char* const** names,
                          size_t* count);
/* Each as `machine.state`. */
cbp_status cbp_states(const cbp_simulation* simulation, cbp_entity entity, const char* const** names, size_t* count);
cbp_status cbp_fields(const cbp_simulation* simulation, cbp_entity entity, const cbp_named** fields, size_t* count);
cbp_status cbp_get(const cbp_simulation* simulation, cbp_entity entity, const char* field, cbp_value* value);
cbp_status cbp_set(cbp_simulation* simulation, cbp_entity entity, const char* field, const cbp_value* value);
cbp_status cbp_columns(const cbp_simulation* simulation, const char* kind, const char* field,
                       const cbp_column** columns, size_t* count);
cbp_status cbp_entity_at(const cbp_simulation* simulation, const cbp_column* column, size_t row, cbp_entity* entity);
cbp_status cbp_evaluate(const cbp_simulation* simulation, const char* expression, cbp_entity as, cbp_value* value);
/* Those on offer. */
cbp_status cbp_replies(const cbp_simulation* simulation, const cbp_reply** replies, size_t* count);
cbp_status cbp_draw_list(const cbp_simulation* simulation, const cbp_drawing** drawings, size_t* count);

/* ---- Snapshots */

cbp_status cbp_fork(const cbp_simulation* simulation, cbp_simulation** fork);
cbp_status cbp_restore(cbp_simulation* simulation, const cbp_simulation* other);
cbp_status cbp_save(const cbp_simulation* simulation, const char** bytes, size_t* count);
cbp_status cbp_restore_saved(cbp_simulation* simulation, const char* bytes, size_t count);
cbp_status cbp_hash(const cbp_simulation* simulation, uint64_t* hash);
cbp_status cbp_replay_scenario(const cbp_simulation* simulation, const char** yaml);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
#endif
