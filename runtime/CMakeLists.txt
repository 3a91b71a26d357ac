ocfkit_layer(runtime PUBLIC ocfkit::profiles PRIVATE Boost::headers Threads::Threads)
