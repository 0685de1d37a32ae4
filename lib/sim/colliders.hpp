// The Colliders: finds who touches whom, and sends a command where that has changed.
#pragma once

#include <map>
#include <vector>

#include "sim/context.hpp"
#include "space/contacts.hpp"

namespace cbp::sim {

class Colliders {
public:
    explicit Colliders(Context& context) : context_(context), state_(context.state) {}

    void update();

private:
    struct Owner {
        Handle entity = store::none;
        std::uint32_t serial = 0;
        Id collider = 0;
    };
    struct Bodies {
        std::vector<space::Body> shapes;
        std::vector<Owner> owners;

        void add(const space::Body& body, const Owner& owner);
        void clear();
    };
    // The colliders of one world.
    struct Scene {
        Bodies targets;
        std::map<Id, Bodies> seekers;  // by filter
    };

    bool is_working(const program::ColliderPart& part, Handle entity) const;
    void gather(Id collider);
    bool find_contacts(Id world);
    void report_changes(Id world);
    void notify(const store::Contact& contact, bool touching);

    Context& context_;
    store::State& state_;
    std::vector<Scene> scenes_;
    Bodies filtered_;
    space::ContactFinder finder_;
    std::vector<space::Contact> pairs_;
    std::vector<store::Contact> found_, spare_;
};

}  // namespace cbp::sim
