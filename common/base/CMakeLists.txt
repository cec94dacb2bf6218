add_part(base PUBLIC Threads::Threads PRIVATE reproc++)
