#include "commands.hpp"
#include "console.hpp"
#include "model/document.hpp"

namespace cbp::app {

void add_schema(CommandLine& line) {
    line.add("schema", "Print the JSON Schema of scenario files, for editors", [] {
        print(model::json_schema());
        return Status::passed;
    });
}

}  // namespace cbp::app
